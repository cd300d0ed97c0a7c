FROM python:3.11-slim
COPY . /tmp/mcfv
RUN pip install --no-cache-dir /tmp/mcfv && useradd --create-home --uid 10001 mcfv
USER 10001
WORKDIR /home/mcfv
ENV LISTEN=0.0.0.0 PORT=8501
EXPOSE 8501
HEALTHCHECK --start-period=30s CMD python -c "import urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:$PORT/_stcore/health', timeout=10)"
CMD ["sh", "-c", "exec mcfv --no-browser --host $LISTEN --port $PORT ${PUBLIC_URL:+--public-url $PUBLIC_URL}"]
