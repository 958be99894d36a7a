"""Patients, their outcome and their clinical variables: validated once, then immutable."""
