"""What gaitplug needs of the computer: files, cores, a cache folder and worker processes."""
