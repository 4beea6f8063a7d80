# What each claim says, in a few words, for the tables of verdicts in the report and the README.
Theorem 4: The sup error tends to 0
Theorem 7: It falls at the predicted rate
Corollary 8: So do the bounds' errors
Table 1: Each method has its tabled rate
Own estimator: It has the rate of Theorem 7
Condition on η: Averaging wins from η = 2
Lemma 14: LACKI finds the constant
Theorem 15: LACKI is consistent
Rate of LACKI: It has the rate of Theorem 7
Bounds from LACKI: They contain the target
Corollary 9: The online error tends to 0
Corollary 11: It falls at the predicted rate
Corollary 18: Corollary 9, for vectors
Corollary 23: Corollary 11, for vectors
LACKI online: Its online error tends to 0
Theorem 19: A contracting loop tracks
Corollary 21: A stable linear loop tracks
Theorem 24: Tracking has the predicted rate
Loop assumptions: They hold along the runs
Theorem 2: Networks reach the best loss
Error floor: A bound L costs 1/L at a jump
Lemma 1: Blocks are nearly independent
Lemma 2: The minimiser's gap is bounded
Lemma 3: Uniform deviations have a rate
Accuracy: No worse than a linear model
Calibration: Intervals cover their share
Given constants: The user's bounds hold
