"""Which inputs, and which way of training, help to predict tomorrow: one experiment with interchangeable parts."""
