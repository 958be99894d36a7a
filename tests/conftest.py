from hypothesis import settings

# The same examples on every run, and no deadline: a kernel's first call compiles it.
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")
