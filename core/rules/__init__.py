"""The learning rules, each in a folder with its estimator, true risk, tuning and learning curve.

A folder's ``record.py`` declares its rules as `Method` records, in a tuple named ``RECORDS``.
`methods` finds these files, so a new rule is listed nowhere else. The other modules here serve
every rule.
"""
