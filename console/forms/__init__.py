"""Forms generated from specs. They carry text to and from `Spec.parse`, and validate nothing."""

from console.forms.field import Choices
from console.forms.form import SpecForm

__all__ = ["Choices", "SpecForm"]
