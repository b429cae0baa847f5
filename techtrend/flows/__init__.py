"""Prefect flows, schedules and artifacts. The only package that imports Prefect."""
