"""Facts about the world, each written once. They go by names alone, and look at no file."""
