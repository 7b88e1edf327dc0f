"""The pages and the API. A view finds rows, calls the rest of `judge.web`, and renders."""
