"""Why a model predicts badly, and what to try next.

examination    `diagnose`: the steps, in order
remedies       each remedy, as one object. A new one goes here and nowhere else
patient        the user's model and the ways to change it; with anatomy, knobs, searches, recipes
candidates     a changed model; `writing` gives its code
other_kinds    forests, boosting, a kernel machine and their average
trying         which candidates are scored, in what order; with heats
trials         comparing their errors fairly
ranking        each remedy's gain, and the models to advise
forecast       the error with more rows
verdict        the course's rule, and the doubt laid over it; with imbalance
pitfalls       things in the data that change what the errors mean
analysis       where the errors are
diagnosis      the result; `next_step` and `plain_words` decide what its report says
tuning         every tuned number
"""
