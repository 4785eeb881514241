"""Starting the stack, and the commands that talk to it through Kafka and Redis."""
