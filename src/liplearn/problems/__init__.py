"""What is learned: targets, noise laws, sampling designs, plants and processes."""
