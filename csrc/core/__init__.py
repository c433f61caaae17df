"""What every kernel shares: memory, threads, the coded dataset and the flat tree."""
