"""What can be seen only upstream: every node at once, and the devices unlike their peers."""
