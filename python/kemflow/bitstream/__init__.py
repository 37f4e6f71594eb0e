"""What a built overlay is: its board, its manifest, its .hwh file and its registers."""
