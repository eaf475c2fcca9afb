"""The one SQLite file that remembers consultations, their answers and the day's spending."""
