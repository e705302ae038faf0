"""Facilities, storages, queues and the other things that transactions share."""
