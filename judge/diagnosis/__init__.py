"""Why a submission failed: a small input that shows it, the mistake, and its hint."""
