"""The views of each page.

A view's file holds, in this order: its own controls, its report, the function that computes the
report, its plot functions, its sentence, and the `View` record that ties them together. The
parameters of the computing function are named after the controls that supply them.

Code shows users the report, the computing function, the plot functions and the helpers that those
call. So these use only the public names of `core`, and a report's fields have plain names. A new
chart is built in its plot function, from `core.plot.style`.
"""
