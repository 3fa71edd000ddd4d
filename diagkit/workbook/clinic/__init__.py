"""The clinic: an endless supply of mystery cases to diagnose and treat."""

from diagkit.workbook.clinic.notebook import Clinic, clinic

__all__ = ["Clinic", "clinic"]
