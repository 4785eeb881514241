"""The backdrop of the news: macro series and social posts."""
