"""Runs independent jobs on a Dask cluster. Nothing else imports Dask."""
