"""Homework for each student, as Moodle XML or as sheets to print. See docs/homework.md."""
