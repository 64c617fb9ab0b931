"""What the AI files for Bos Wars and Wargus share. Both games grew from the Stratagus engine."""

from sparmate.export.stratagus.ai_file import ai_bundle, ai_name

__all__ = ["ai_bundle", "ai_name"]
