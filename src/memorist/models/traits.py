def traits_of(sequence, body):
    return (sequence,)
