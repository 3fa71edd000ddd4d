"""Homework drawn for each student, and marked from the saved notebooks without running them."""
