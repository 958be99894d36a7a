"""How many patients does a study need?"""
