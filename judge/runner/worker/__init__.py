"""The code that runs in the submission's process.

It is all imported before confinement, which hides the judge's files. It keeps to the lightest
parts of the standard library, so that a worker starts in a few milliseconds.
"""
