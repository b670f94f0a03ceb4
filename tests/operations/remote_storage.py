from django.core.files import File
from django.core.files.storage import FileSystemStorage, Storage


class RemoteStorage(Storage):
    """Like an object store, it gives no path on this machine."""

    def __init__(self, folder):
        self.disk = FileSystemStorage(folder)
        self.exists, self.delete, self.size = self.disk.exists, self.disk.delete, self.disk.size
        self._save = self.disk.save

    def _open(self, name, mode="rb"):
        return File(self.disk.open(name, mode).file, name)
