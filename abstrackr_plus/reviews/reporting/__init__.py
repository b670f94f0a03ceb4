"""What a finished review publishes: the flow diagram, the methods paragraph and the tables of studies."""
