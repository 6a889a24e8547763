problem_format_version: 2025-09
name: Largest segment sum
limits:
  time_limit: 1
