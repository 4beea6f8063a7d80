# What each claim says, in a few words, for the tables of verdicts in the report and the README.
Theorem 4: The sup error tends to 0
Theorem 7: It falls at the predicted rate
Corollary 8: So do the bounds' errors
Limit law: The errors have the predicted size
Error floor: The error stops at the predicted level
Table 1: Each method has its tabled rate
Own estimator: It has the rate of Theorem 7
Condition on η: Averaging wins from η = 2
Lower bound: A clipped smoother has the best rate
Lemma 14: LACKI finds the constant
Theorem 15: LACKI is consistent
Rate of LACKI: It has the rate of Theorem 7
Bounds from LACKI: They contain the target
Corollary 9: For one f, the online error tends to 0
Corollary 9 as printed: The error tends to 0 uniformly in f
Corollary 11: It falls at the predicted rate
Corollary 18: For one f, so does a vector's
Corollary 18 as printed: A vector's tends to 0 uniformly in f
Time average: The mean error so far vanishes uniformly
Corollary 23: Corollary 11, for vectors
LACKI online: Its online error tends to 0
Theorem 19: A contracting loop tracks
Corollary 21: A stable linear loop tracks
Theorem 24: Tracking has the predicted rate
Definition 10: The state keeps visiting its range
Safety: The state keeps to its tube and limit
Theorem 2: Networks reach the best loss
Lemma 1: Blocks are nearly independent
Lemma 3: Uniform deviations have a rate
Accuracy: No worse than a linear model
Calibration: Intervals cover their share
Given constants: The user's bounds hold
