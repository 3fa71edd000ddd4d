"""Why a model predicts badly, and what to try next.

examination    `diagnose`: the steps, in order
remedies       each remedy, as one object. A new one goes here and nowhere else
patient        the user's model, and the ways to change it; with `knobs` and `recipes`
trying         scoring the candidates
trials         comparing their errors fairly
ranking        each remedy's gain, and the model to advise
forecast       the error with more rows
verdict        the course's rule, and the doubt laid over it
pitfalls       things in the data that change what the errors mean
diagnosis      the result; `next_step` decides what its report recommends
tuning         every tuned number
"""
