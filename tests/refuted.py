import numpy as np

from liplearn import RefutedConstants


def refuted_rows(model):
    try:
        model.predict_bounds(np.zeros((1, model.n_features_in_)))
    except RefutedConstants as refuted:
        return refuted.rows
    return None
