"""Handing the workbook out: a learner's copy, editions, the site, the demo and homework."""
