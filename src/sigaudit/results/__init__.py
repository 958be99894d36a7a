"""The content of `results.json`, as frozen models. Each field's docstring is its description."""
