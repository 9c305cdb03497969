#!/bin/sh
# properties = {properties}

# Outlive the scheduler's warning, to report the failure. Otherwise Snakemake would wait for ever.
trap : TERM
{exec_job}
