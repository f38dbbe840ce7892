"""What a results folder says: each problem's fastest variants, its peers, and what is missing."""
