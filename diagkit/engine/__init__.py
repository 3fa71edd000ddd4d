"""What the course needs in order to serve any model and any table.

estimators, powers          the course's models with scikit-learn's protocol
frames, kinds, labels,      DataFrames, text and gaps
  encoding
metrics                     what each metric needs, and which way is better
resampling, exam            the rows, folds and metric that a user's arguments ask for
fitting, predicting         any estimator, on one fold and on many
shortcuts                   quicker ways to the same predictions, for the course's models
scoring, spread,            from predictions to errors, with intervals
  estimates, tails
evaluation, curves,         the questions that `dk` answers, and their results
  selection, decomposition
"""
