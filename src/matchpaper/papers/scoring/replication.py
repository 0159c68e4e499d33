"""Set the fitted model beside the source study's published figures."""

import numpy as np
import pandas as pd

from matchpaper.papers.claims import compare, published
from matchpaper.papers.interface import Tables
from matchpaper.papers.scoring.paper import Settings
from matchpaper.papers.scoring.study_model import estimate_model
from matchpaper.papers.verdicts import estimates


def replicate(
    study_sample: pd.DataFrame,
    shot_model: pd.DataFrame,
    settings: Settings,
    rng: np.random.Generator,
) -> Tables:
    """Compare with the published figures, on the study's own matches if the data hold them."""
    same_data = not study_sample.empty
    ours = estimate_model(study_sample, rng, settings.resamples) if same_data else shot_model
    return {"replication": compare(published("scoring")["claims"], estimates(ours), same_data)}
