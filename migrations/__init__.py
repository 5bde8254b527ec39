"""Alembic migrations. They are installed as `grounding.migrations`, and applied on open."""
