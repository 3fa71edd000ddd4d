"""What a learner works with: the exercise checker, the clinic, the sealed test and the form."""
