"""The only Keras code. Keras itself is imported when a network is first needed."""
