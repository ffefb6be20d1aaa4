<?xml version="1.0" encoding="utf-8"?>
<corpus name="nchlt_nso"><speaker id="001" age="20" gender="male">
<recording audio="nchlt_nso/audio/001/nchlt_nso_001m_0001.wav" duration="2.5"><orth>tee [s] pedi</orth></recording>
</speaker></corpus>
