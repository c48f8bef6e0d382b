"""The worker: it takes jobs from the queue and has them trained in processes of their own."""
