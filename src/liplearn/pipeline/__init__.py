"""The config, the plan of jobs, and the stage that each rule calls."""
