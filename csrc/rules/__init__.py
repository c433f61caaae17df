"""From a tree to a ruleset."""
