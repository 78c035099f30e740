"""Running a pipeline over a collection: in one process, in several, or on a cluster."""
