"""What the tests share with the benchmarks, which reach it through a link."""
