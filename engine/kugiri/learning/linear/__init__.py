"""Linear classifiers of sparse rows: one interface in `training`, one loop in `loop`, and a file for each learner."""
