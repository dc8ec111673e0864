sprof42_python_test(counts test_counts.py)
sprof42_python_test(counts_peers test_peers.py slow peer)
