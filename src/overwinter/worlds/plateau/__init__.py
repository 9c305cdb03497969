"""Should a memory age by steps, or by how far the context has moved?"""
